// Imports .wits files.
using UnityEditor.AssetImporters;

namespace Wits
{
    /// <summary>It does not compile the file, which may use names that the program's other files declare.</summary>
    [ScriptedImporter(1, "wits")]
    public sealed class WitsImporter : ScriptedImporter
    {
        public override void OnImportAsset(AssetImportContext context)
        {
            WitsAsset asset = WitsAsset.Create(Source.FromFile(context.assetPath));
            context.AddObjectToAsset("source", asset);
            context.SetMainObject(asset);
        }
    }
}
